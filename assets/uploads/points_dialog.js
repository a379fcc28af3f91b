// The table of the points: edit it, and download it with fits and residuals.

import { button } from "../buttons.js";
import { request } from "../actions.js";
import { element, setText } from "../dom.js";
import { saveFile } from "../download.js";
import { newRowId, rowEdits } from "../points.js";
import * as store from "../store.js";
import { openLiveDialog } from "./live_dialog.js";
import { closer, pager, redraw } from "./parts.js";
import { PointsGrid } from "./points_grid.js";

const HINT = "Enter keeps a cell and moves down; Tab moves across. A row with an empty cell is left out.";
const LAST_PAGE = 10 ** 9;

export function openPointsDialog() {
  const [pagers, message] = [
    element("div", { className: "pagers" }),
    element("p", { className: "note", role: "status" }),
  ];
  let wanted = { page: 0, band: 0 };
  let [mistake, addedId] = ["", null];

  function say(text) {
    setText(message, text || HINT);
    message.classList.toggle("mistake", Boolean(text));
  }

  const change = (id, edit) => store.edit(rowEdits(id, edit));
  const grid = new PointsGrid({
    change,
    async type(id, column, text) {
      const reply = await request("cell_value", { column, text });
      say((mistake = reply.refusal));
      if ("value" in reply) change(id, { cells: { [column]: reply.value } });
      return "value" in reply;
    },
  });

  function turn(to) {
    wanted = { ...wanted, ...to };
    live.again();
  }

  async function refresh() {
    const asked = wanted;
    const reply = await request("page_of_points", asked);
    say(reply.refusal || mistake || reply.remark);
    if (!reply.ids) return;
    const { paging, extent, ids, columns } = reply;
    if (wanted === asked) wanted = { page: paging.page, band: paging.band };
    grid.show(reply);
    const down = { ...paging, first: extent.start, shown: ids.length, total: extent.rows };
    const across = {
      page: paging.band,
      pages: paging.bands,
      first: extent.left,
      shown: columns.length - 1,
      total: extent.inputs,
    };
    redraw(
      pagers,
      pager("rows", down, (page) => turn({ page })),
      pager("inputs", across, (band) => turn({ band })),
    );
    if (!ids.includes(addedId)) return;
    grid.focus(ids.indexOf(addedId), 1);
    addedId = null;
  }

  function addRow() {
    addedId = newRowId();
    wanted = { page: LAST_PAGE, band: 0 };
    change(addedId, { role: "train" });
  }

  async function download({ target }) {
    if (target.ariaBusy === "true") return;
    target.ariaBusy = true;
    const { blocks, refusal } = await request("points_as_csv");
    target.ariaBusy = false;
    say(refusal);
    const stem = store.scene.data.source.name?.replace(/\.\w{1,4}$/, "");
    if (blocks) saveFile(`${stem ? `${stem}-` : ""}points.csv`, new Blob(blocks, { type: "text/csv" }));
  }

  const footer = element(
    "footer",
    {},
    button("Add a row", "Add an empty training row at the end.", addRow, { style: "btn-soft first" }),
    button("Download CSV", "Save every row with its role, fit and residual.", download),
    closer("Done", "Close this. Every change has already been made."),
  );
  const sheet = element("div", { className: "points-sheet" }, grid.node);
  const live = openLiveDialog("points-dialog", "Points", [sheet, pagers, message, footer], refresh);
}
