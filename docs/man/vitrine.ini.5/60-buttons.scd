# TOUCH MENUS

A layer with *tap* is a button, and a slide that shows a button is a menu.

```
[slide menu]
text = What would you like to see?
layers = ship
duration = forever

[layer ship]
text = The ship
background = #1b3050
area = 35% 70% 30% 15%
tap = ship

[slide ship]
image = ship.jpg
duration = 30s
```

*tap* = _slide_ | back
	Touching the layer's area plays that slide once, on the whole screen. When the slide
	ends, the menu comes back. A button with _back_ ends such a slide early. A button
	needs no source, so it can lie unseen over a part of a picture.

A slide that a button leads to plays at no other time, unless a playlist lists it. If
all the menus are led to by other menus, the first one in the file plays by itself. A
button may name a menu that the visitor has come through, and then goes straight back
to it.

If a button has led to a slide with _duration = forever_, that slide ends when nobody
has touched the screen for *resume-after*. Any menus in between end too, and the show
goes on.

A button acts when the finger lifts, unless the finger has slid off it. Buttons also
work inside zones, and while they move. In a menu, a touch beside the buttons does
nothing, but a swipe turns the pages of a folder or a PDF file.

So that buttons answer quickly, the slides of up to 12 of them are loaded in advance,
as long as half of the memory for media is free.

A keyboard or a TV's remote control can work a menu too. The arrow keys move a ring
from button to button, Enter or OK presses the button, and Escape or Back goes back.

Dragging a finger over a 3D scene turns it. A second after the finger lifts, the scene
gently turns back.
