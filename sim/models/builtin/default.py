from ..model import ContactModel


class DefaultContact(ContactModel):
    """Rigid, one-sided contact with the surfaces' Coulomb friction and restitution."""
