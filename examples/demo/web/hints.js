// The line under the picture that says what to do next.

const byTouch = matchMedia('(pointer: coarse)').matches;
const click = byTouch ? 'Tap' : 'Click';

const tools = {
  send: `${click} the ground, and the crowd finds its way there. Then dig a crater in its path.`,
  dig: `${click} the ground to dig. Try the crowd’s dotted path: it finds a way around.`,
  ball: `${click} a place, and the walker throws a ball at it. Try a roof or a hillside.`,
  ray: `${click} anywhere to cast a ray, and to learn whether the walker can see where it lands.`,
};

const turning = byTouch ? 'Drag to turn, pinch to zoom.' : 'Drag to turn, right-drag to move, scroll to zoom.';

const views = {
  walk: byTouch
    ? 'The stick walks, runs and swims. Drag the picture to look around.'
    : 'W A S D to walk or swim, Shift to run, Space to jump or dive. Drag to look around.',
  grounding: 'Drag the point. It is projected onto each nearby triangle’s plane, and held within ' +
    'that triangle. The closest result wins.',
};

const sight = 'Where it is dark, hills would hide a person from the walker. Houses and trees do not count. ' +
  (byTouch ? 'Move the walker with the stick.' : 'Move the walker with W A S D.');

export const hintFor = (view, tool, isAboutSight) =>
  views[view] ?? (isAboutSight ? sight : `${tools[tool]} ${turning}`);
