"""Which panels are open, and which can be seen. Panels are known by their titles."""


class PanelStates:
    def __init__(self) -> None:
        self.chosen: dict[str, bool] = {}  # those that the user has opened or closed; the rest follow the scene
        self.in_view: set[str] = set()  # those that are open and not behind another's tab
        self.raised: str | None = None  # one whose tab is to come forward in the next frame

    def toggle(self, title: str) -> None:
        """Closes a panel that is in view. Any other is opened, and comes forward."""
        self.chosen[title] = title not in self.in_view
        self.raised = title if self.chosen[title] else None
