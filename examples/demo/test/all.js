// Plays the demo in headless Chromium, as a visitor would. Run: scripts/demo --test [PATTERN]
// Screenshots go to build/demo/screenshots. CHROMIUM names a browser that is not on PATH.
// The scenarios share one process, and so one browser.
import './page_test.js';
import './tools_test.js';
import './walker_test.js';
import './maps_test.js';
