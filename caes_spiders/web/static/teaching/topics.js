// The Topics screen: add topics; learn, try and save patterns.
import { call, listed, on, one, redraw, tableRow } from "./actions.js";

const pattern = one("#pattern").elements;
const save = one("#save");
const tried = () => ({ expression: pattern.expression.value, topic: pattern.topic.value || null });
const scores = ({ precision, recall }) => `precision ${precision?.toFixed(2) ?? "unknown"}, recall ${recall.toFixed(2)}`;

async function tryPattern() {
  const answer = await call("POST", "/api/patterns/try", tried());
  save.hidden = !answer;
  const table = Object.assign(document.createElement("table"), { id: "trial" });
  table.append(...(answer?.found ?? []).map((hit) => tableRow(hit.value, hit.url)));
  one("#found").replaceChildren(!answer ? "" : answer.found.length ? table : "It matches none of the latest stored pages.");
}

on(one("#topic"), async ({ elements }) => {
  const pages = listed(elements.pages.value, /,?\s+|,(?=\d+(?:,|$)|http)/).map((page) => (/^\d+$/.test(page) ? Number(page) : page));
  const topic = { name: elements.name.value, keywords: listed(elements.keywords.value, /[,，、]/), pages };
  if (await call("POST", "/api/topics", topic)) redraw("Stored pages and later crawls know the topic.");
});
on(one("#pattern"), tryPattern);
on(one("#learn"), async () => {
  const [wanted, unwanted] = [pattern.wanted, pattern.unwanted].map((box) => listed(box.value, "\n"));
  const learned = await call("POST", "/api/patterns/learn", { wanted, unwanted, start: pattern.expression.value || null });
  if (!learned) return;
  const start = learned.start ? ` The starting expression had ${scores(learned.start)}.` : "";
  Object.assign(one("#scores"), { textContent: `On examples that it did not learn from: ${scores(learned.held_out)}.${start}`, hidden: false });
  pattern.expression.value = learned.expression;
  await tryPattern();
});
on(save, async () => {
  if (await call("POST", "/api/patterns", { name: pattern.name.value, ...tried() })) redraw("Stored pages and later crawls look for it.");
});
