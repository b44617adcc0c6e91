// The worker's form: its keys, its draft, and what it does when the network fails.

const task = () => document.querySelector(".task");
const firstUnchosen = () => task().querySelector(".scale:not(:has(:checked))");

// Enter goes to what is still missing, or sends. A digit chooses on a scale.
document.addEventListener("keydown", (event) => {
  if (!event.target.closest(".task") || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;

  if (event.key === "Enter" && event.target.matches("textarea, input, .scale")) {
    event.preventDefault();
    const missing = firstUnchosen();
    if (event.repeat) return;
    if (missing && !missing.contains(event.target)) missing.focus();
    else task().querySelector("button").click();
  }

  const choice = /^[1-9]$/.test(event.key) && event.target.closest(".scale")?.querySelectorAll("input")[event.key - 1];
  if (choice) {
    event.preventDefault();
    choice.checked = true;
    (firstUnchosen() ?? choice).focus();
  }
});

// The second half of a double click would land on the next task, and send it empty.
let shownAt = -Infinity;
document.addEventListener("htmx:afterSwap", () => (shownAt = performance.now()));
document.addEventListener("click", (event) => {
  const untouched = !task()?.querySelector(":checked") && !task()?.elements.text?.value;
  if (event.target.matches(".task button") && untouched && performance.now() - shownAt < 600) event.preventDefault();
});

// The tab keeps the text that is being typed, so that a reload loses nothing.
const draftKey = () => location.pathname + task().dataset.item;
document.addEventListener("input", ({ target }) => {
  if (target.id === "text") sessionStorage.draft = JSON.stringify({ [draftKey()]: target.value });
});
addEventListener("DOMContentLoaded", () => {
  const text = document.getElementById("text");
  if (text) text.value ||= JSON.parse(sessionStorage.draft ?? "{}")[draftKey()] ?? "";
});

// After a failed check, go on typing at the end.
document.addEventListener("htmx:afterSettle", () => {
  const text = document.getElementById("text");
  text?.setSelectionRange(text.value.length, text.value.length);
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => document.getElementById("unsent")?.removeAttribute("hidden"));
}
