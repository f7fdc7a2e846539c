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
 * Makes a button copy some text, and say whether it could.
 * @param {HTMLElement} button
 * @param {() => string} text
 */
function copies(button, text) {
  const label = button.textContent;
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
    setTimeout(() => (button.textContent = label), 1500);
  };
}
