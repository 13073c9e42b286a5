// The text over the picture.

/** Fills a panel with names and values, the first being its headline. Hides it without any. */
export function showPanel(id, rows) {
  const panel = document.getElementById(id);
  panel.hidden = !rows;
  const cell = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  panel.replaceChildren(
    ...Object.entries(rows ?? {}).flatMap(([name, value]) => [cell('dt', name), cell('dd', value)]),
  );
}

export function showText(id, text) {
  Object.assign(document.getElementById(id), { textContent: text, hidden: !text });
}

export const metres = (length) => `${length.toFixed(2)} m`;
export const degrees = (angle) => `${angle.toFixed(1)}°`;
export const grouped = (count) => count.toLocaleString('en');
