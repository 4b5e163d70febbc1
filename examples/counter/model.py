from rig import Bitmap

# Where each stroke of a digit lies, and the digits that have it.
STROKES = {
    (0, 0, 24, 4): "02356789",
    (0, 20, 24, 4): "2345689",
    (0, 40, 24, 4): "0235689",
    (0, 0, 4, 24): "045689",
    (0, 20, 4, 24): "0268",
    (20, 0, 4, 24): "01234789",
    (20, 20, 4, 24): "013456789",
}


class Counter:
    size = (128, 64)
    buttons = ("up", "down")
    tick_ms = 20

    def __init__(self, seed):
        self.count, self.held = 0, frozenset()

    def step(self, held):
        pressed, self.held = held - self.held, held
        if "up" in pressed:
            self.count = min(self.count + 1, 99)
        if "down" in pressed:
            self.count = max(self.count - 1, 0)

    def state(self):
        return {"count": self.count}

    @property
    def screen(self):
        picture = Bitmap(*self.size)
        for left, digit in zip((36, 68), f"{self.count:02}", strict=True):
            for (x, y, width, height), digits in STROKES.items():
                if digit in digits:
                    picture.fill(left + x, 4 + y, width, height)
        picture.fill(14, 56, self.count, 4)
        return picture
