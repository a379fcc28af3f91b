// Starts the page once Dash has laid it out.

import { perform, request } from "./actions.js";
import { bindCommands, commands, firstScene } from "./commands.js";
import { bindControls } from "./controls.js";
import { find, pause } from "./dom.js";
import { saveFile } from "./download.js";
import { startLanes } from "./lanes.js";
import * as lessons from "./lessons/index.js";
import { notify, setConnected } from "./notice.js";
import { makePanelsSteerable } from "./panels.js";
import { makePointsEditable } from "./points.js";
import { bindPopups } from "./popups.js";
import * as sharing from "./sharing/index.js";
import { keepSaving, storedHistory, storedScene } from "./storage.js";
import * as store from "./store.js";
import { makeStrip } from "./strip.js";
import { applyStoredTheme, watchSizes } from "./surroundings.js";
import { awaitCallbacks } from "./transport.js";
import * as uploads from "./uploads/index.js";
import { makeZoomable } from "./zoom.js";

async function restore() {
  const scene = storedScene();
  store.setTimeline({ scene: firstScene() });
  while (scene) {
    const reply = await request("open_scene", { scene });
    setConnected(!reply.offline);
    if (reply.scene) return store.setTimeline({ ...storedHistory(), scene: reply.scene });
    if (!reply.offline) {
      // It is about to be replaced, and another release may well open it.
      saveFile("unopened.scene", new Blob([JSON.stringify({ format: "regression-playground/scene", scene })]));
      return notify(`Your stored scene could not be opened, so it was saved as a file. ${reply.refusal}`);
    }
    await pause(700);
  }
}

/** What the address asks for is one step of the history, and is then dropped so that a reload keeps later work. */
async function followAddress() {
  const address = new URL(location);
  const view = address.searchParams.get("view");
  if (view === null) return;
  await perform("open_view", { name: view });
  address.searchParams.delete("view");
  history.replaceState(null, "", address);
}

applyStoredTheme();
while (!find("#fit-plot") || !window.dash_clientside?.set_props) await pause(10);
awaitCallbacks();
await restore();
keepSaving();
await followAddress();
for (const feature of [uploads, sharing, lessons]) await feature.start();
watchSizes();
bindControls();
bindCommands();
bindPopups();
makePanelsSteerable();
makeZoomable();
Object.assign(commands, startLanes([makePointsEditable(), makeStrip()]));
