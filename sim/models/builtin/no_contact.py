from ..contact import ContactState
from ..law import Law, no_force
from ..model import ContactModel


class NoContact(ContactModel):
    """The pair passes through each other."""

    def law(self, contact: ContactState) -> Law:
        return no_force()
