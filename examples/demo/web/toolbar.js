// Connects the toolbar to the game, both ways.

export function connectToolbar(game, canvas) {
  const toolbar = document.querySelector('nav');
  const control = (selector) => toolbar.querySelector(selector);
  const actions = {
    view: ({ value }) => game.enter(value),
    tool: ({ value }) => game.choose(value),
    swim: () => game.swim(),
    sight: ({ checked }) => game.setSight(checked),
    throng: ({ checked }) => game.setThrong(checked),
    reset: () => game.reset(),
  };

  // A control that was reached by keyboard keeps the focus. After a click, Space is for jumping.
  let isByPointer = false;
  addEventListener('pointerdown', () => { isByPointer = true; }, true);
  addEventListener('keydown', () => { isByPointer = false; }, true);

  // Not `change`, so that the view that is on can be pressed to get its camera back.
  toolbar.addEventListener('click', ({ target }) => {
    const pressed = target.closest('input, button');
    if (pressed) {
      actions[pressed.name](pressed);
      if (isByPointer) {
        canvas.focus({ focusVisible: false });
      }
    }
  });

  game.onChange = () => {
    control(`[name=view][value=${game.view}]`).checked = true;
    control(`[name=tool][value=${game.tool}]`).checked = true;
    control('[name=sight]').checked = game.sight.isShown;
    control('[name=throng]').checked = game.isThrong;
    document.getElementById('touch').hidden = !game.showsWalking;
  };
  game.onChange();
}
