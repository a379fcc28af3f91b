"""Every row with its role, fit and residual, as a table to show or to download."""

import numpy as np

from models.data.dataset import Data, Dataset, chosen_cells
from models.data.reader.columns import unique_names
from models.data.split import LEFT_OUT_WORD, REMOVED, ROLES
from models.data.table import Column, Table, result_names
from models.fitting import Fit

ROLE_LEVELS = (*ROLES, LEFT_OUT_WORD)


class Listing:
    """The source's rows, then those that the user added. Rows with a gap are listed too, so that it can be filled."""

    def __init__(self, data: Data, dataset: Dataset, model: Fit | None) -> None:
        self._dataset, self._model = dataset, model
        self._columns = [*(each.column for each in dataset.inputs), dataset.target]
        self._cells, ids, roles = chosen_cells(data, dataset.supply, self._columns)
        present = roles != REMOVED
        self._order = np.append(np.flatnonzero(present & (ids >= 0)), np.flatnonzero(present & (ids < 0))[::-1])
        self.ids = ids[self._order]

    def __len__(self) -> int:
        return len(self.ids)

    def part(self, start: int, stop: int) -> Table:
        """The columns are the role, the inputs, the target, the fit and the residual."""
        rows, ids, target = self._dataset.rows, self.ids[start:stop], self._dataset.target
        cells = self._cells[:, self._order[start:stop]]
        places = np.searchsorted(rows.ids, ids)
        used = places < len(rows)
        used[used] = rows.ids[places[used]] == ids[used]
        roles, fitted = np.full(len(ids), float(len(ROLES))), np.full(len(ids), np.nan)
        roles[used] = self._dataset.roles[places[used]]
        if self._model and used.any():
            fitted[used] = self._model.predict(rows.x[places[used]])
        fitted[np.isinf(fitted)] = np.nan
        own = [column.name for column in self._columns]
        *names, role, fit, residual = unique_names([*own, "role", *result_names(target.name)], has_header=True)
        chosen = zip(names, self._columns, cells, strict=True)
        return Table(
            (
                Column(role, "category", roles, ROLE_LEVELS),
                *(Column(name, column.kind, values, column.levels) for name, column, values in chosen),
                Column(fit, target.kind, fitted),
                Column(residual, "number", cells[-1] - fitted),
            )
        )
