// Makes and finds elements. Text only ever becomes a text node, so no name can be markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function svg(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/**
 * Sets CSS variables.
 * @template {HTMLElement | SVGElement} Styled
 * @param {Styled} target
 * @param {Record<string, string | number>} variables
 */
export function styled(target, variables) {
  for (const [name, value] of Object.entries(variables)) target.style.setProperty(`--${name}`, String(value));
  return target;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id of an input or a select */
export function field(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * A screen reader reads a live region again whenever it is written, so only a change is.
 * @param {HTMLElement} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @typedef {{label: string, act: () => void, isPrimary?: boolean, isOff?: boolean}} Action */

/**
 * Shows a button for each action. One that stays keeps its element, and so its focus.
 * @param {HTMLElement} parent
 * @param {Action[]} actions
 */
export function setButtons(parent, actions) {
  const old = new Map([...parent.querySelectorAll("button")].map((button) => [button.textContent, button]));
  old.forEach((button, label) => actions.some((action) => action.label === label) || button.remove());
  let next = null;
  for (const { label, act, isPrimary, isOff } of [...actions].reverse()) {
    /** @type {HTMLButtonElement} */
    const button = old.get(label) ?? parent.insertBefore(element("button", "", label), next);
    button.className = isPrimary ? "primary" : "";
    button.setAttribute("aria-disabled", String(Boolean(isOff)));
    button.onclick = isOff ? null : act;
    next = button;
  }
}

/**
 * Shows a dialog until it is closed.
 * @param {string} id
 * @returns {Promise<string>} the value of the button that closed it, if any did
 */
export function ask(id) {
  const dialog = /** @type {HTMLDialogElement} */ (byId(id));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}
