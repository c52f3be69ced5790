"""What every player has: a show to send to the page, and answers to the page's requests."""

import json
from typing import Any

from ..scenes.marks import Chart
from . import show

Message = dict[str, Any]


class Player:
    """A subclass supplies `content`, and a method `on_X` for each request {"ask": X, ...}.

    Such a method returns its answer. If it has changed the player instead, it returns None, and
    the answer is the new show.
    """

    is_private = False  # If so, what the user changes must never be saved in a notebook.

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.frame = 0
        self.revision = 0  # counts the changes, so that a page can tell which show it has

    def content(self) -> Message:
        """The show, as it now stands."""
        raise NotImplementedError

    def still(self) -> Chart | None:
        """The picture for where no script may run."""
        return None

    def description(self) -> str:
        """What the player shows, in words."""
        still = self.still()
        return still.description if still else ""

    @property
    def length(self) -> int:
        """The number of frames."""
        return 1

    def state(self) -> Any:
        """What the user has changed, as JSON data. The page keeps it, for `on_resume`."""
        return None

    def on_resume(self, state: Any) -> None:
        """Carry on from the `state` of an earlier player, whose Python has been stopped."""

    def current_show(self) -> Message:
        return self.content() | {"revision": self.revision, "state": self.state()}

    def packed(self) -> str:
        """The show, as the text that an element carries in its `data-show`."""
        return show.pack(self.current_show())

    def go_to(self, frame: int) -> int:
        """Move to the nearest frame that exists. As in a run, −1 is the last one."""
        if frame < 0:
            frame += self.length
        self.frame = min(max(frame, 0), self.length - 1)
        return self.frame

    def handle(self, request: Message) -> Message:
        """Answer a request. Its `frame` is the one that the user was looking at."""
        if request["revision"] != self.revision and request["ask"] != "resume":
            return {"needs_state": True}  # The page's show came from an earlier player.
        self.go_to(request.get("frame", self.frame))
        method = getattr(self, f"on_{request['ask']}")
        try:
            answer = method(**request.get("details", {}))
        except ValueError as error:
            return {"problem": str(error)}
        if answer is not None:
            return answer
        self.revision += 1
        answer = {"show": self.current_show()}
        if request["ask"] != "resume":  # That changes no frame, and the user may have stepped on.
            answer["frame"] = self.go_to(self.frame)
        return answer

    def answer(self, request_json: str) -> str:
        """`handle`, from JSON to JSON."""
        return show.as_json(self.handle(json.loads(request_json)))
