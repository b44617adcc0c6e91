// Keys for the worker's form. Enter goes to what is still missing, or sends. A digit chooses on a scale.

function firstUnchosen(form) {
  return [...form.querySelectorAll(".scale")].find((scale) => !scale.querySelector(":checked"))?.querySelector("input");
}

document.addEventListener("keydown", (event) => {
  const form = event.target.closest(".task");
  if (!form || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;

  if (event.key === "Enter" && event.target.matches("textarea, input")) {
    event.preventDefault();
    if (event.repeat) return;
    const missing = firstUnchosen(form);
    if (missing && missing !== event.target) missing.focus();
    else form.requestSubmit();
  }

  const choice = /^[1-9]$/.test(event.key) && event.target.closest(".scale")?.querySelectorAll("input")[event.key - 1];
  if (choice) {
    event.preventDefault();
    choice.checked = true;
    (firstUnchosen(form) ?? choice).focus();
  }
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => document.getElementById("unsent")?.removeAttribute("hidden"));
}

// After a failed check, go on typing at the end.
document.addEventListener("htmx:afterSettle", () => {
  const text = document.getElementById("text");
  text?.setSelectionRange(text.value.length, text.value.length);
});
