// Train mode: correct a page's type and topic by keyboard or pointer, and train on the corrections.
import { all, call, followStale, on, one, redraw, refresh, say } from "./actions.js";
import { whenShown } from "./preview.js";

const page = one("[data-page-id]");
const topic = one("#topic");
const types = all("button[data-type]");
let savedTopic = topic?.value;
let typed = "";
let isBrowsing = false; // with the arrow keys, each of which changes the topic that is shown
let saving = Promise.resolve(true);

// Corrections are sent in turn. The promise says whether the last one was saved.
function correct(labels) {
  saving = saving.then(async () => {
    const answer = await call("POST", "/api/labels", { page_id: Number(page.dataset.pageId), ...labels });
    if (answer) {
      savedTopic = answer.labels.topic ?? "";
      types.forEach((button) => (button.ariaPressed = button.dataset.type === answer.labels.page_type));
      say(`Saved: ${Object.values(answer.labels).join(", ").replaceAll("_", " ") || "no correction"}.`);
      refresh("#labelled", "#corrected");
      followStale();
    } else topic.value = savedTopic;
    return Boolean(answer);
  });
}

function saveTopic() {
  if (topic.value !== savedTopic) correct({ topic: topic.value || null });
  savedTopic = topic.value;
}

// A correction that failed keeps its page in view once, with the cause.
async function next() {
  if (await saving) location.assign(page.dataset.following);
  saving = Promise.resolve(true);
}

// Shows the topic that has a word which begins as typed. Only Enter saves it.
function typeTopic(key) {
  if (key === "Enter" && typed && !topicFor(typed)) return;
  if (key === "Enter" || key === "Escape") {
    if (key === "Enter") saveTopic();
    else topic.value = savedTopic;
    return topic.blur();
  }
  typed = key === "Backspace" ? typed.slice(0, -1) : typed + key.toLowerCase();
  const found = typed && topicFor(typed);
  topic.value = found ? found.value : savedTopic;
  one("#typed").textContent = typed && (found ? `“${typed}”: Enter saves ${found.text}.` : `No topic begins with “${typed}”.`);
}

function topicFor(start) {
  const options = [...topic.options].filter((option) => option.value);
  return options.find(({ text }) => text.startsWith(start)) ?? options.find(({ text }) => text.includes(` ${start}`));
}

function leaveTopic() {
  if (typed) topic.value = savedTopic;
  else saveTopic();
  one("#typed").textContent = typed = "";
}

function press(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input, textarea")) return;
  if (target === topic) {
    isBrowsing = key.length > 1 && !["Enter", "Escape", "Backspace"].includes(key);
    if (isBrowsing || (key === " " && !typed)) return;
    event.preventDefault();
    return typeTopic(key);
  }
  if (event.repeat || !/^[1-9nt]$/.test(key)) return;
  event.preventDefault();
  if (key === "t") topic.focus();
  else if (key === "n") next();
  else types[key - 1]?.click();
}

on(one("#retrain"), async () => {
  say("Training…");
  await saving;
  const answer = await call("POST", "/api/training");
  const refused = answer?.reports.filter((report) => !report.adopted).map((report) => report.kind.replace("_", " "));
  if (answer) redraw(refused.length ? `Not used for ${refused.join(" or ")}, as it does worse on held-out labels. Check them.` : "Trained. The stored pages follow.");
});
on(one("#undo"), async (button) => {
  if (await call("POST", "/api/training/undo", { number: Number(button.dataset.number) })) redraw("The last training is undone. The stored pages follow.");
});
one("#corrected").addEventListener("click", async ({ target: { dataset } }) => {
  if (dataset.takeBack && (await call("POST", "/api/labels", { url: dataset.takeBack, page_type: null, topic: null }))) redraw("Taken back.");
});
if (page) {
  types.forEach((button) => button.addEventListener("click", () => correct({ page_type: button.dataset.type })));
  on(one("#next"), next);
  topic.addEventListener("pointerdown", () => (isBrowsing = false));
  topic.addEventListener("change", () => isBrowsing || saveTopic());
  topic.addEventListener("blur", leaveTopic);
  document.addEventListener("keydown", press);
  whenShown((shown) => shown.addEventListener("keydown", press));
}
