from narrator.child import Child, Lost, Parent, background

__all__ = ["Child", "Lost", "Parent", "background"]
