// Opens the visitor's own heightmap, and asks for what the file does not say.
import { showText } from './panels.js';

export const noAnswers = { colours: '', rawType: '', rawColumns: 0, rawRows: 0, width: 0, relief: 0 };

/** In bytes. The largest map that is read, as floats, is about half of this. */
const largestFile = 2 ** 29;

const dialog = document.querySelector('dialog');
const form = dialog.querySelector('form');
const fieldsets = [...form.querySelectorAll('fieldset')];

function setAsked(fieldset, isAsked) {
  fieldset.hidden = fieldset.disabled = !isAsked;
}

/** Adds to the questions that the dialog has. Gives all the answers, or null if it is closed. */
async function ask({ message, questions = [], suggested }) {
  for (const fieldset of questions.map((name) => form.elements[`${name}-question`])) {
    for (const field of fieldset.hidden ? fieldset.elements : []) {
      field.value = suggested[field.name] || field.value;
    }
    setAsked(fieldset, true);
  }
  // An earlier answer may be the cause, so those can always be changed.
  const canGoOn = fieldsets.some((fieldset) => !fieldset.hidden);
  showText('refusal-title', canGoOn ? 'About this map' : 'The page cannot read this file');
  showText('refusal', message);
  document.getElementById('formats').hidden = canGoOn;
  form.elements.open.hidden = !canGoOn;

  dialog.returnValue = '';
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener('close', resolve, { once: true }));
  if (dialog.returnValue !== 'open') {
    return null;
  }
  const given = new FormData(form);
  return Object.fromEntries(Object.entries(noAnswers).map(([name, none]) =>
    [name, typeof none === 'number' ? Number(given.get(name)) : given.get(name) ?? none]));
}

/** Loading holds up the page, so it says so first. */
async function load(game, file, answers) {
  if (file.size > largestFile) {
    return { message: `${file.name}: it is over ${largestFile / 2 ** 20} MB, which is too large for the page.` };
  }
  showText('status', `Opening ${file.name}…`);
  const bytes = await file.arrayBuffer().catch(() => null);
  await new Promise((resolve) => setTimeout(resolve, 40));
  const refusal = bytes
    ? game.load(new Uint8Array(bytes), file.name, answers)
    : { message: `${file.name}: the browser cannot read it. It may be a folder.` };
  showText('status', '');
  return refusal;
}

async function open(game, file) {
  form.reset();
  fieldsets.forEach((fieldset) => setAsked(fieldset, false));
  for (let answers = noAnswers; answers;) {
    const refusal = await load(game, file, answers);
    if (!refusal) {
      game.enter('map');
      game.renderer.domElement.focus({ focusVisible: false });
      return;
    }
    answers = await ask(refusal);
  }
}

export function connectMapOpener(game) {
  let isBusy = false;
  async function take(file) {
    if (file && !isBusy) {
      isBusy = true;
      await open(game, file);
      isBusy = false;
    }
  }

  document.querySelector('[name=heightmap]').addEventListener('change', ({ target }) => {
    take(target.files[0]);
    target.value = '';
  });
  for (const type of ['dragover', 'dragleave', 'drop']) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
    });
  }
  addEventListener('drop', (event) => take(event.dataTransfer.files[0]));
}
