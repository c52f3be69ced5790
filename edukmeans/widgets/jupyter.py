"""The ipywidget that carries a player.

Displaying one writes plain HTML that plays by itself, so a saved notebook holds nothing that needs
a kernel. While Python is there, that HTML finds this widget's model, and asks it for the rest.
"""

import copy
import uuid
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython import get_ipython
from IPython.display import DisplayHandle, display
from markupsafe import Markup

from ..players.player import Message, Player
from ..players.playground import Playground
from ..players.show import pack
from . import html
from .still import still_png

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
EMPTY_OUTPUT = {"text/plain": ""}
SAVED_DRAWING = Markup('<div hidden class="ek-drawing" data-drawing-of="{}" data-saved="{}"></div>')

_displayed_by_cell: dict[str, set["PlayerWidget"]] = {}


class PlayerWidget(anywidget.AnyWidget):
    """Its `player`'s attributes, such as a playground's `X`, can be read from the widget too.

    ipywidgets keeps every open widget for good, and with it the run. So this one opens only when a
    page needs it, and closes when the last cell that displayed it is run again or deleted.
    """

    _esm = html.WIDGET_SCRIPT
    frame = traitlets.Int(0).tag(sync=True)
    show = traitlets.Unicode().tag(sync=True)
    key = traitlets.Unicode().tag(sync=True)

    def __init__(self, player: Player) -> None:
        self.player = player
        # What a notebook may save of a private player is how it began.
        self._saved_player = copy.copy(player) if player.is_private else player
        self._is_wanted = False
        self._is_in_a_box_or_link = False
        self._bridges: list[tuple[DisplayHandle | None, ipywidgets.Box]] = []
        self._drawing_outputs: list[DisplayHandle] = []
        super().__init__(key=uuid.uuid4().hex)
        self.on_msg(PlayerWidget._receive)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "player":
            raise AttributeError(name)
        return getattr(self.player, name)

    @traitlets.validate("frame")
    def _move_the_player(self, proposal: Any) -> int:
        return self.player.go_to(proposal.value)

    def _receive(self, request: Message, _buffers: object) -> None:
        """A new show goes out as a trait too, so that every view of the widget gets it."""
        reply = {"ticket": request["ticket"]}
        answer: Message = {}
        try:
            if request["ask"] == "drop_bridge":
                self._drop_bridges()
            elif request["ask"] == "save_drawing":
                self._save_drawing()
            elif self.player.is_private:
                answer = self.player.handle(request)
            else:  # The trait keeps every view up to date, so none has a state to restore.
                answer = self.player.handle(request | {"revision": self.player.revision})
            if "show" in answer:
                reply["show"] = pack(answer.pop("show"))
                with self.hold_sync():
                    self.frame = answer.get("frame", self.frame)
                    if self.player.is_private:
                        reply["is_private"] = True
                    else:
                        self.show = reply["show"]
        except Exception as error:  # Jupyter would show it only in its log.
            answer = {"problem": f"{type(error).__name__}: {error}"}
            raise
        finally:  # The page sends nothing more until it has an answer.
            self.send(reply | {"answer": pack(answer)})

    def open(self) -> None:
        if self._is_wanted and self.comm is None:
            self.show = self._saved_player.packed()
            super().open()

    @property
    def model_id(self) -> str:
        """A box or a link asks for this, even if the widget has never been displayed."""
        if self.comm is None:
            self._is_wanted = True
            self._is_in_a_box_or_link = True
            self.open()
        return self.comm.comm_id

    def close(self) -> None:
        """Leave the page. The widget opens again if it is displayed again."""
        if getattr(self, "comm", None) is None:
            return
        self._drop_bridges()
        self._drawing_outputs.clear()
        super().close()
        # ipywidgets has no public way to reopen a widget: closing one switches its display off,
        # and keeps its old identity.
        attributes: Any = vars(self)
        attributes.pop("_repr_mimebundle_", None)
        attributes.pop("_ipython_display_", None)
        attributes["_trait_values"].pop("layout").close()
        self._model_id = None
        self.show = ""

    def output(self) -> dict[str, Any]:
        """What a notebook saves: the player, its still, and a description."""
        png = still_png(self._saved_player)
        description = self._saved_player.description()
        show = self.show or self._saved_player.packed()
        bundle: dict[str, Any] = {
            "text/html": html.player(show, png, description, self.key, self.frame),
            "text/plain": description,
        }
        if png:
            bundle["image/png"] = png
        return bundle

    def _ipython_display_(self, **_: object) -> None:
        self._is_wanted = True
        self.open()
        self._display_bridge()
        if isinstance(self.player, Playground):
            self._drawing_outputs.append(display(EMPTY_OUTPUT, raw=True, display_id=True))
        display(self.output(), raw=True)
        if cell := _running_cell().get("cellId"):
            _displayed_by_cell.setdefault(cell, set()).add(self)
            events = get_ipython().events
            if _close_replaced_widgets not in events.callbacks["pre_run_cell"]:
                events.register("pre_run_cell", _close_replaced_widgets)

    def _display_bridge(self) -> None:
        """Outside JupyterLab, a model reaches the page only if some view of it is displayed.

        The bridge is that view, and is invisible.
        """
        bridge = ipywidgets.Box([self], layout={"display": "none"})
        bridge.add_class("ek-bridge")
        view = {"version_major": 2, "version_minor": 0, "model_id": bridge.model_id}
        _, metadata = self._repr_mimebundle_() or ({}, {})  # It tells Colab which manager to load.
        handle = display({WIDGET_VIEW: view}, raw=True, metadata=metadata, display_id=True)
        self._bridges.append((handle, bridge))

    def _drop_bridges(self) -> None:
        """JupyterLab has the model. Saved, a view of it would reopen as an error."""
        while self._bridges:
            handle, bridge = self._bridges.pop()
            if handle:
                handle.update(EMPTY_OUTPUT, raw=True)
            bridge.layout.close()
            bridge.close()

    def _save_drawing(self) -> None:
        """Put the playground's show into a hidden output, which the notebook saves.

        Replacing the player's own output instead would interrupt the user's next stroke.
        """
        bundle = {"text/html": SAVED_DRAWING.format(self.key, self.show), **EMPTY_OUTPUT}
        for handle in self._drawing_outputs:
            handle.update(bundle, raw=True)


def _running_cell() -> dict[str, Any]:
    """What the notebook said about the cell that is running."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel.get_parent().get("metadata", {}) if kernel else {}


def _close_replaced_widgets(_: object) -> None:
    running = _running_cell()
    for cell in [running.get("cellId", ""), *running.get("deletedCells", [])]:
        for widget in _displayed_by_cell.pop(cell, ()):
            is_elsewhere = any(widget in others for others in _displayed_by_cell.values())
            if not is_elsewhere and not widget._is_in_a_box_or_link:
                widget.close()
