// The text over the picture.

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Fills a panel with names and values, the first being its headline. Hides it without any. */
export function showPanel(id, rows) {
  const panel = document.getElementById(id) ??
    document.getElementById('panels').appendChild(Object.assign(element('dl'), { id }));
  panel.hidden = !rows;
  panel.replaceChildren(...Object.entries(rows || {}).map(([name, value]) =>
    element('div', element('dt', name), element('dd', value))));
}

export function showText(id, text) {
  Object.assign(document.getElementById(id), { textContent: text, hidden: !text });
}

export const metres = (length) =>
  Math.abs(length) < 10000 ? `${length.toFixed(2)} m` : `${(length / 1000).toFixed(1)} km`;
export const pace = (speed) => `${speed.toFixed(1)} m/s`;
export const degrees = (angle) => `${angle.toFixed(1)}°`;
export const grouped = (count) => count.toLocaleString('en');
