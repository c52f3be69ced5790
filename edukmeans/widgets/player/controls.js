// The menus, sliders and buttons that Python asks for. Each change is sent back to it.
import { make } from "./view.js";

function build({ kind, label, options, primary, min, max, step }, send) {
  const labelled = (input, ...rest) => make("label", {}, make("span", { textContent: label }), input, ...rest);
  if (kind === "button") {
    return make("button", { textContent: label, className: primary ? "primary" : "", onclick: () => send(true) });
  }
  if (kind === "toggles") {
    const buttons = options.map(([value, textContent]) =>
      make("button", { value, textContent, onclick: () => send(value) }),
    );
    return make("span", { className: "toggles", role: "group", "aria-label": label }, ...buttons);
  }
  if (kind === "menu") {
    const items = options.map(([value, textContent]) => make("option", { value, textContent }));
    return labelled(make("select", { onchange: (event) => send(event.target.value) }, ...items));
  }
  const oninput = (event) => send(event.target.valueAsNumber);
  return labelled(make("input", { type: "range", min, max, step, oninput }), make("output"));
}

/** Bring the controls up to date in place, so that one that is in use keeps its focus. */
export function updateControls(parent, controls, send) {
  for (const control of controls) {
    const { name, kind, value, text, disabled } = control;
    let element = parent.querySelector(`[data-name="${name}"]`);
    const fresh = !element;
    if (fresh) parent.append((element = build(control, (chosen) => send(name, chosen))));
    element.dataset.name = name;
    if (kind === "button") element.setAttribute("aria-disabled", Boolean(disabled));
    else if (kind === "toggles") {
      for (const button of element.children) button.setAttribute("aria-pressed", button.value === value);
    } else {
      const input = element.children[1];
      if (fresh || kind === "menu" || !input.matches(":focus")) input.value = value;
      if (kind === "slider") element.lastChild.textContent = text;
    }
  }
}
