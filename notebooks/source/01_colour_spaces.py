# %% [markdown]
# # 01 · Colour spaces
#
# **Is grass in the shade the same colour as grass in the sun?** You would say so. The engine of
# lesson 00 did not, and took a dim bison for a blackboard. Run this cell to see what it saw.

# %%
import numpy as np

import cbirlib as cbir
from cbirlib import colour
from cbirlib.teaching import show_source, starter_photo
from cbirlib.teaching.lessons import lesson01 as lesson

photos = cbir.load_collection()
lesson.fading_light(starter_photo("bison"), row=170, column=30)

# %% [markdown]
# One thing changed, the light, and all three numbers moved. Yet the three bars keep their
# *proportions*. We would like one number for "how bright", and two others for "which colour". A way
# of writing a colour as three numbers is called a **colour space**, and RGB is only one of many.
#
# **You will learn to**
#
# 1. turn RGB into hue, saturation and value;
# 2. tell when a hue means nothing;
# 3. turn RGB into YCbCr, and measure which space copes with poor light.
#
# **You need** mean colour, L1 distance and precision at N
# ([lesson 00](00_search_by_example.ipynb)). **It takes** about 55 minutes.
#
# ## 1. Hue, saturation and value
#
# Bend the rainbow into a wheel, and put grey at its hub.

# %%
lesson.hue_wheels()

# %% [markdown]
# Three numbers now find any colour. This is the space **HSV**, which the first of our two papers uses.
#
# - **Hue** is the angle, in degrees: red at 0°, green at 120° and blue at 240°.
# - **Saturation** is how far out it is, from 0 (grey) to 1 (the rim).
# - **Value** is how bright the wheel is, from 0 (black) to 1.
#
# The ring marks one orange in less and less light, and it never moves. Work out why, from a pixel's
# largest and smallest channel. The gap between those two is called its **chroma**.
#
# | RGB | Largest | Smallest | Chroma | Saturation | Value |
# |---|---|---|---|---|---|
# | (240, 150, 60) | 240 | 60 | 180 | 180 / 240 = **0.75** | 240 / 255 = **0.94** |
# | (120, 75, 30) | 120 | 30 | 90 | 90 / 120 = **0.75** | 120 / 255 = **0.47** |
#
# $$C = \max(R, G, B) - \min(R, G, B) \qquad S = \frac{C}{\max(R, G, B)} \qquad V = \frac{\max(R, G, B)}{255}$$
#
# Saturation is a *ratio*. Halve the light, and its top and bottom both halve. Black would give 0/0,
# so we agree that its saturation is 0.
#
# ### Exercise 1 (warm-up): saturation
#
# `image` has shape (height, width, 3), and holds whole numbers from 0 to 255. Return each pixel's
# saturation, in an array of shape (height, width). Some pixels may be black.
#
# <details><summary>Hint 1</summary>
#
# `image.max(axis=2)` is the largest channel of each pixel.
#
# </details>
# <details><summary>Hint 2</summary>
#
# A black pixel has chroma 0, so any divisor but 0 gives the right answer. `np.maximum(x, 1)` turns
# each 0 in `x` into 1, and leaves other whole numbers alone.
#
# </details>


# %%
def saturation(image):
    """The saturation of each pixel, from 0 to 1."""
    # BEGIN SOLUTION
    largest, smallest = image.max(axis=2), image.min(axis=2)
    return (largest - smallest) / np.maximum(largest, 1)
    # END SOLUTION


lesson.check(saturation)

# %% [markdown]
# Hue takes two steps. The largest channel says where to start: at red, green or blue. The other two
# then pull towards their own sides of the wheel, by up to 60°.
#
# In our orange, red is largest, so start at 0°. Green beats blue by 150 − 60 = 90, which is half of
# the chroma. So turn half of 60° towards green: the hue is **30°**. The dim orange gives 45/90, and
# 30° again. In general,
#
# $$H = \begin{cases}
# 0 & \text{if } C = 0 \\
# 0 + 60\,(G - B)/C & \text{if } R \text{ is largest} \\
# 120 + 60\,(B - R)/C & \text{if } G \text{ is largest} \\
# 240 + 60\,(R - G)/C & \text{if } B \text{ is largest}
# \end{cases}$$
#
# If two channels tie for largest, either line gives the same angle. A negative angle goes on round
# the wheel: −15° is 345°.
#
# ### Exercise 2: hue
#
# Write `hue` for a single pixel. `r`, `g` and `b` are ordinary Python integers. Return degrees, from
# 0 up to but not including 360.
#
# <details><summary>Hint</summary>
#
# Use the built-in `max` and `min`, and one `if` for each line of the formula. Deal with grey first.
# In Python, `-15 % 360` is 345.
#
# </details>


# %%
def hue(r, g, b):
    """The hue of one pixel, in degrees. A grey has hue 0."""
    # BEGIN SOLUTION
    largest = max(r, g, b)
    chroma = largest - min(r, g, b)
    if chroma == 0:
        return 0
    if largest == r:
        return (60 * (g - b) / chroma) % 360
    if largest == g:
        return 120 + 60 * (b - r) / chroma
    return 240 + 60 * (r - g) / chroma
    # END SOLUTION


lesson.check(hue)

# %% [markdown]
# The library converts a whole image at once. This image has just two pixels, our two oranges.

# %%
oranges = np.array([[[240, 150, 60], [120, 75, 30]]], dtype=np.uint8)
print(colour.rgb_to_hsv(oranges).round(2))
show_source(colour.rgb_to_hsv)

# %% [markdown]
# Those are the numbers that we found by hand. Take care with other libraries: scikit-image gives hue
# from 0 to 1, and OpenCV from 0 to 179 for an image of bytes. This course always uses degrees.
#
# Below, a photo is taken apart into its channels. Hue is painted in its own colour, and the other
# two run from black (0) to white (1). Each caption says how far that channel has moved from the
# original, on average, as a share of its range.
#
# **Predict** which of the three pictures will change as the light goes down. Then try, on
# `animals/scarlet_macaw.jpg` in `starter`:
#
# - Set the light to 50%. Switch to RGB, and back.
# - Set it to 200%. Is hue still safe?
# - Go back to 100%, and change the lamp to the warm bulb.

# %%
lesson.channel_explorer(photos, "hsv")

# %% [markdown]
# At 50%, all three RGB channels move a long way. In HSV, value takes nearly all of the change.
#
# That holds only while R, G and B are all multiplied by the *same* number. At 200% many channels
# stop at 255, which spoils their proportions. The warm bulb cuts blue more than red, so the white
# background really does turn orange. Your brain corrects for the colour of a lamp, and HSV does not.

# %%
lesson.ask("shadow")

# %% [markdown]
# ## 2. When hue means nothing
#
# Did you see the wild blotches in the hue of the macaw's background? To find their cause, look at
# three greys. How far apart will their hues be? Guess, and then run both cells.

# %%
lesson.three_greys()

# %%
greys = np.array([[[128, 128, 128], [128, 128, 129], [128, 129, 128]]], dtype=np.uint8)
print("hues:", colour.rgb_to_hsv(greys)[0, :, 0])

# %% [markdown]
# Red, blue and green: as far apart as three hues can be! It is no bug. Follow the formula.
#
# | RGB | Largest | Chroma | Hue |
# |---|---|---|---|
# | (128, 128, 128) | all three | 0 | **0°**, by agreement |
# | (128, 128, 129) | blue | 1 | 240 + 60 × 0 / 1 = **240°** |
# | (128, 129, 128) | green | 1 | 120 + 60 × 0 / 1 = **120°** |
#
# Hue says *which way* a colour lies from grey, and never *how far*. These pixels are at the hub of
# the wheel, where the smallest step can go in any direction. It is like asking for your longitude
# at the North Pole.
#
# The formula divides by the chroma, so a change of 1 in one channel turns the hue by up to about
# $60/C$ degrees. For our orange, that is a third of a degree. With a chroma of 2, it is 30°. And every
# camera adds a few levels of random **noise** to each channel.
#
# Here is a noisy photo of an orange wall. **Predict:** is a high saturation enough to keep its hue
# steady? Then try:
#
# - Lower the saturation to 0.02. Watch both pictures.
# - Raise it to 1, and lower the value to 0.02 instead.
# - With the value still at 0.02, turn off the noise.

# %%
lesson.noise_explorer()

# %% [markdown]
# The wall stays smooth to your eye while its hues turn to confetti. That happens when it is pale,
# and also when it is dark, however saturated. What counts is the chroma, which is 255 × S × V. Once
# that is about as small as the noise, **the hue is mostly noise too**. Even with no noise, a very
# dark wall misses 30°, because its channels are rounded to whole numbers.
#
# How much of a real photo is like that? Count the pixels with a chroma under 10.

# %%
for name in ["bison", "scarlet_macaw", "m104"]:
    chroma = np.ptp(starter_photo(name), axis=2)  # largest minus smallest
    print(f"{name:14} {(chroma < 10).mean():4.0%}")

# %% [markdown]
# That is almost none of the bison's meadow, but nearly all of the galaxy M104 and its night sky.
#
# Hue has one more trap: it is an angle. The reds at 359° and 1° are 2° apart, and not 358°. So a
# distance between hues must take the short way round, and an ordinary mean of hues is nonsense: those
# two reds would average to 180°, which is cyan.

# %%
lesson.ask("night")

# %% [markdown]
# ## 3. YCbCr: brightness and two differences
#
# Saad and his co-authors, who wrote our second paper, dislike HSV for its trouble with dark colours.
# They use **YCbCr**, the space of JPEG files and of video. It has no angle, and never divides by a
# channel. **Y** is brightness, **Cb** says how much bluer than grey a colour is, and **Cr** how much
# redder.

# %%
lesson.chroma_plane()

# %% tags=["verify"]
orange = colour.rgb_to_ycbcr(oranges)[0, 0]

# %% [markdown]
# This is the colour wheel again, on squared paper. Every grey is in the middle, at (128, 128).
#
# To place our orange, first divide by 255, which gives $r$ = 0.941, $g$ = 0.588 and $b$ = 0.235.
# Its brightness, or **luma**, is a weighted mean. The eye is most sensitive to green, and least to blue:
#
# $$y = 0.299\,r + 0.587\,g + 0.114\,b$$
#
# That is $y$ = 0.654. Our orange has less blue than that, $b - y$ = −0.42, and more red,
# $r - y$ = 0.29. The rest is packing these three numbers into bytes:
#
# $$Y = 16 + 219\,y \qquad C_b = 128 + 224\,\frac{b - y}{1.772} \qquad C_r = 128 + 224\,\frac{r - y}{1.402}$$
#
# We get Y = 159{{= orange[0] }}, Cb = 75{{= orange[1] }} and Cr = 174{{= orange[2] }}. Find that spot above.
#
# The two divisors bring each difference to the range −½ to ½. So **Y runs from 16 to 235, and Cb and
# Cr from 16 to 240**, which leaves a margin that television signals needed. These are the numbers of
# the standard that the paper names, BT.601. The paper gives no formula, and JPEG uses a variant that
# fills 0 to 255, so check the ranges whenever you meet YCbCr.
#
# ### Exercise 3: YCbCr
#
# `image` has shape (height, width, 3), and runs from 0 to 255. Return floats of the same shape, with
# Y, Cb and Cr in place of R, G and B. Do not round them.
#
# <details><summary>Hint</summary>
#
# `image[..., 0] / 255` is $r$ for every pixel at once. When you have the three planes,
# `np.stack([...], axis=-1)` makes them the channels of one image.
#
# </details>


# %%
def to_ycbcr(image):
    """Y from 16 to 235, and Cb and Cr from 16 to 240, for each pixel."""
    # BEGIN SOLUTION
    r, g, b = image[..., 0] / 255, image[..., 1] / 255, image[..., 2] / 255
    y = 0.299 * r + 0.587 * g + 0.114 * b
    cb, cr = (b - y) / 1.772, (r - y) / 1.402
    return np.stack([16 + 219 * y, 128 + 224 * cb, 128 + 224 * cr], axis=-1)
    # END SOLUTION


lesson.check(to_ycbcr)

# %% [markdown]
# Now give the library's version our three greys, and our two oranges.

# %%
for pixel in [*greys[0], *oranges[0]]:
    y, cb, cr = colour.rgb_to_ycbcr([[pixel]])[0, 0]
    print(f"RGB {pixel}   Y {y:5.1f}   Cb {cb:5.1f}   Cr {cr:5.1f}")
show_source(colour.rgb_to_ycbcr)

# %% [markdown]
# The greys are now less than 1 apart in each channel, as they should be. But the oranges have
# parted. Cb and Cr are *differences*, not ratios: halve the light, and they move halfway to 128.

# %%
lesson.ask("haze")

# %% [markdown]
# The paper hopes that YCbCr will solve the problem of lighting. We can put that to a small test.
# Describe each photo by its mean colour alone, convert that one colour, and compare by L1. Each
# channel is divided by its range, and hue takes the short way round. Only the queries are dimmed.
#
# **Predict** which channels will do best in full light, and which at 50%. Then try, on
# `animals/bison.jpg` in `starter`:
#
# - With `R, G, B`, lower the light to 50%. Watch the results, and the second bar. Press **why?**
#   under a result, to see the two mean colours that were compared.
# - Stay at 50%, and try `H, S, V`, then `H, S`, then the two kinds of YCbCr.
# - Go back to 100%. Is `H, S` still a good choice? Is it in `produce`?

# %%
lesson.search_explorer(photos)

# %% tags=["verify"]
from cbirlib.teaching import load_built_in


def score(name, channels, light):
    return lesson.widgets.compute_dimmed_precision(load_built_in(name), channels, light)


def compute_chance(name):
    sizes = np.array(list(load_built_in(name).count_classes().values()))
    return sizes @ (sizes - 1) / (sizes.sum() * (sizes.sum() - 1))


# %% [markdown]
# Here is the second bar, the mean precision at 10, for two collections. Picking at random would score
# 0.13{{= compute_chance("starter") }} on `starter` and 0.10{{= compute_chance("produce") }} on `produce`.
#
# | Compare | `starter`, full light | `starter`, 50% | `produce`, full light | `produce`, 50% |
# |---|---|---|---|---|
# | R, G, B | 0.46{{= score("starter", "R, G, B", 100) }} | 0.20{{= score("starter", "R, G, B", 50) }} | 0.51{{= score("produce", "R, G, B", 100) }} | 0.13{{= score("produce", "R, G, B", 50) }} |
# | H, S, V | 0.48{{= score("starter", "H, S, V", 100) }} | 0.30{{= score("starter", "H, S, V", 50) }} | 0.49{{= score("produce", "H, S, V", 100) }} | 0.30{{= score("produce", "H, S, V", 50) }} |
# | H, S | 0.30{{= score("starter", "H, S", 100) }} | 0.29{{= score("starter", "H, S", 50) }} | 0.53{{= score("produce", "H, S", 100) }} | 0.53{{= score("produce", "H, S", 50) }} |
# | Y, Cb, Cr | 0.47{{= score("starter", "Y, Cb, Cr", 100) }} | 0.22{{= score("starter", "Y, Cb, Cr", 50) }} | 0.52{{= score("produce", "Y, Cb, Cr", 100) }} | 0.16{{= score("produce", "Y, Cb, Cr", 50) }} |
# | Cb, Cr | 0.31{{= score("starter", "Cb, Cr", 100) }} | 0.24{{= score("starter", "Cb, Cr", 50) }} | 0.57{{= score("produce", "Cb, Cr", 100) }} | 0.17{{= score("produce", "Cb, Cr", 50) }} |
#
# A new space alone does not cure poor light: with all three channels, every space suffers, and YCbCr
# nearly as much as RGB. What it gives you is a brightness channel that you can *leave out*. `H, S`
# hardly notices the dimming, and for the dim bison it ranks the original first. (The paper describes a
# photo by more than its mean, so lesson 11 tests its claim again, with its own descriptor.)
#
# A descriptor that ignores some change is called **invariant** to it, and **to be invariant, it must
# throw something away.** Look at `H, S` in full light. Why does leaving out the value cost so much on
# `starter`, and nothing on `produce`? Think before you unfold.
#
# <details><summary>A likely reason</summary>
#
# Many starter photos are galaxies and nebulae on black, or tools on white. Brightness alone goes a
# long way towards telling those apart, and black and white are just where hue means nothing. In a
# shop, brightness mostly says how well a shelf is lit, while hue tells a lemon from a tomato.
#
# </details>
#
# ## Going further
#
# This part is outside the lesson's 55 minutes.
#
# ### Two more spaces: HSI and Lab
#
# **HSI** is a cousin of HSV that the second paper also tried. Its **intensity** is the mean of R, G
# and B, where value is their largest. Its saturation is 1 − smallest / mean, and its hue is within
# about a degree of HSV's. It has the same trouble with greys.
#
# **Lab** has another aim: equal distances should *look* about equally different. In RGB they do not.
# Both of these pairs are 60 apart.

# %%
lesson.equal_steps()

# %% [markdown]
# You can hardly see the first step, and Lab agrees: the straight-line distance between those two
# greens is small. **L** is lightness, from 0 to 100. **a** runs from green to red and **b** from blue
# to yellow, with grey at 0.
#
# **Predict** whether a and b behave like hue and saturation, or like Cb and Cr. Then try:
#
# - In `starter`, lower the light to 30%, in Lab and then in YCbCr and HSI. Go by the pictures. The percentages
#   for a, b, Cb and Cr stay small, since a photo uses little of their range.
# - Choose `galaxies/m104.jpg`, and compare its sky in HSI and in Lab.

# %%
lesson.channel_explorer(photos, "lab")

# %% [markdown]
# Like Cb and Cr, a and b fade to grey with the light, and stay calm in a dark sky. HSI, like HSV,
# keeps its colours in poor light and makes loud blotches of the sky. You cannot have both: a space that
# ignores dimming must treat (2, 0, 1) like (200, 0, 100).
#
# ### Exercise 4 (stretch): the mean of some hues
#
# Here is a way to average angles. Draw each hue as an arrow from the hub of the wheel, lay the arrows
# end to end, and see which way the whole chain points. For 350° and 30°, it points to 10°. Make each
# arrow as long as its pixel's chroma, and the noisy greys hardly count.
#
# The library has no such function. `hues`, in degrees, and `weights`, the arrows' lengths, are flat
# arrays. Return degrees from 0 up to 360. The arrows will never cancel exactly.
#
# <details><summary>Hint 1</summary>
#
# An arrow of length $w$ at angle $h$ goes $w \cos h$ across and $w \sin h$ up. Add all the steps
# across, and all the steps up.
#
# </details>
# <details><summary>Hint 2</summary>
#
# NumPy works in radians: see `np.radians` and `np.degrees`. `np.arctan2(up, across)` gives the angle
# of an arrow, and it may be negative.
#
# </details>


# %%
def mean_hue(hues, weights):
    """The direction, in degrees, of the sum of one arrow for each hue."""
    # BEGIN SOLUTION
    angles = np.radians(hues)
    across, up = (weights * np.cos(angles)).sum(), (weights * np.sin(angles)).sum()
    return np.degrees(np.arctan2(up, across)) % 360
    # END SOLUTION


lesson.check(mean_hue)

# %% [markdown]
# ## Key points
#
# - RGB mixes brightness into all three channels. HSV and YCbCr give it a channel of its own.
# - Hue and saturation are ratios, so dimming leaves them alone. A coloured lamp does not.
# - Hue is an angle, and it is mostly noise where the chroma is small: in grey and in dark pixels.
# - Cb and Cr are differences from luma. They are steady near grey, but they shrink with the light.
# - Leaving out brightness helps when the light changes, and can hurt when it does not.
#
# **Further reading.** Smith, "Color Gamut Transform Pairs" (1978), introduces HSV. Gonzalez and Woods,
# *Digital Image Processing*, has a chapter on colour. Saad and others, "Image Retrieval Based on
# Integration Between YCbCr Color Histogram and Texture Feature", give their reasons in section II.
#
# ## What one colour cannot say
#
# All of today's searches used one mean colour for each photo. Whatever the space, that has a
# weakness. Here are two photos that you would never confuse.

# %%
lesson.mean_colours("plate", "pan")

# %% [markdown]
# One is light in the middle and dark around it, and the other is the reverse. Their means are almost
# the same, because a mean does not know *where* anything is. [Lesson 02](02_regions.ipynb) cuts the
# photo into regions.
