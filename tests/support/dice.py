from random import Random


class ScriptedDice(Random):
    """Returns the queued faces in order. A roll that the test did not queue fails it."""

    def __init__(self):
        super().__init__(0)
        self.faces = []

    def queue_faces(self, *faces):
        self.faces += faces

    def randint(self, low, high):
        assert self.faces, "A die was rolled that the test did not queue."
        return self.faces.pop(0)
