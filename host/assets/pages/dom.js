// Small helpers for building pages. Text only ever enters a page as text, never as markup.
"use strict";

/** @param {string} id */
function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * Adds a shape to a drawing.
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(parent, tag, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return /** @type {SVGElement} */ (parent.appendChild(element));
}

/** @param {number} value @param {number} low @param {number} high */
function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/** @param {number} number @param {string} noun */
function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * Round numbers that cover a range in about `wanted` gaps.
 * @param {number} low @param {number} high @param {number} wanted
 */
function ticks(low, high, wanted, least = 1) {
  const rough = Math.max((high - low) / wanted, least);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const gap = unit * ([1, 2, 5].find((times) => times * unit >= rough) ?? 10);
  const first = Math.floor(low / gap);
  const gaps = Math.max(1, Math.ceil(high / gap) - first);
  return Array.from({ length: gaps + 1 }, (_, index) => Number(((first + index) * gap).toPrecision(12)));
}

/**
 * A whole number from the part of the address after `#`.
 * @param {string} name
 */
function addressed(name) {
  const value = new URLSearchParams(location.hash.slice(1)).get(name) ?? "";
  return /^\d{1,9}$/.test(value) ? Number(value) : undefined;
}

/**
 * The part of the address from `#`, with some numbers set, and those that are undefined taken out.
 * @param {Record<string, number | undefined>} changes
 */
function addressWith(changes) {
  const parts = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) parts.delete(name);
    else parts.set(name, String(value));
  }
  return `#${parts}`;
}

/**
 * Gives a list these choices. If it has them already they are left alone, since it may be open.
 * @param {string} id @param {string[]} labels @param {number} chosen
 */
function offer(id, labels, chosen) {
  const list = /** @type {HTMLSelectElement} */ (byId(id));
  if (list.textContent !== labels.join("")) {
    list.replaceChildren();
    for (const label of labels) list.append(new Option(label));
  }
  list.selectedIndex = chosen;
  return list;
}

/**
 * Tells how far along an element it is pressed or dragged. A finger may only be scrolling the page, so
 * it counts once it has tapped, or moved sideways.
 * @param {HTMLElement | SVGElement} element @param {(share: number) => void} choose
 */
function onDrag(element, choose) {
  /** Where a finger came down, while it may be scrolling. @type {PointerEvent | undefined} */
  let touch;
  const report = (/** @type {MouseEvent} */ { clientX }) => {
    const box = element.getBoundingClientRect();
    choose((clientX - box.left) / box.width);
  };
  element.onclick = report;
  element.onpointerdown = element.onpointermove = (event) => {
    if (event.type === "pointerdown") {
      element.setPointerCapture(event.pointerId);
      touch = event.pointerType === "mouse" ? undefined : event;
    }
    if (touch && Math.abs(event.clientX - touch.clientX) > 10 + Math.abs(event.clientY - touch.clientY)) touch = undefined;
    if (event.buttons === 1 && element.hasPointerCapture(event.pointerId) && !touch) report(event);
  };
}

/**
 * Makes a button copy some text, and say whether it could.
 * @param {HTMLElement} button
 * @param {() => string} text
 */
function copies(button, text) {
  const label = (button.dataset.label ??= button.textContent ?? "");
  button.onclick = async () => {
    let copied = true;
    try {
      await navigator.clipboard.writeText(text());
    } catch {
      // Pages served over plain HTTP have no clipboard object.
      const field = document.body.appendChild(make("textarea", "unseen", text()));
      field.select();
      copied = document.execCommand("copy");
      field.remove();
      button.focus();
    }
    button.textContent = copied ? "Copied" : "The browser refused";
    clearTimeout(Number(button.dataset.timer));
    button.dataset.timer = String(setTimeout(() => (button.textContent = label), 1500));
  };
}
