// Builds the document. Text only ever becomes a text node or an attribute's value, never markup.
'use strict';

/**
 * @template {Element} E
 * @param {E} node
 * @param {Record<string, string|number>} attributes
 * @param {Content[]} children
 * @returns {E}
 */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) {
    if (child) node.append(child);
  }
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string|number>} attributes
 * @param {Content[]} children
 */
function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string|number>} attributes
 * @param {Content[]} children
 */
function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** @type {(text: string) => HTMLElement} */
const note = text => html('p', {class: 'note'}, text);

/** @type {(title: string, ...children: Content[]) => HTMLElement} */
const card = (title, ...children) =>
    html('section', {'aria-label': title}, html('h2', {}, title), ...children);

/** @type {(...cards: Content[]) => HTMLElement} */
const sideBySide = (...cards) => html('div', {class: 'side-by-side'}, ...cards);

/** @type {(kind: string, text: string) => HTMLElement} */
const swatch = (kind, text) => html('span', {}, html('span', {class: `swatch ${kind}`}), text);

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {readonly Row[]} rows
 */
function table(columns, rows) {
  /** @type {(tag: 'th'|'td', content: (column: Column<Row>) => Content) => HTMLElement} */
  const line = (tag, content) => html(
      'tr', {}, ...columns.map(column => html(tag, {class: column.kind ?? ''}, content(column))));
  const head = html('thead', {}, line('th', column => column.title));
  const body = html('tbody', {}, ...rows.map(row => line('td', column => column.cell(row))));
  return html('div', {class: 'scrolls'}, html('table', {}, head, body));
}
