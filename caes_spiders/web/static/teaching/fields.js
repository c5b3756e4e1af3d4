// The Fields screen: choose a page to teach on, and add entities.
import { call, listed, on, one, redraw } from "./actions.js";

on(one("#choose"), async ({ elements }) => location.assign(`/test/${elements.page.value}`));
on(one("#entity"), async ({ elements }) => {
  const entity = { name: elements.name.value, type: elements.type.value, aliases: listed(elements.aliases.value, ",") };
  if (await call("POST", "/api/entities", entity)) redraw(`Stored pages and later crawls look for ${entity.name}.`);
});
