LIBRARIES = -lcublas
OPTIONAL = MATH
MATH_HEADER = math.h
MATH_FUNCTION = cbrt
MATH_LINK = -lno-such-library | -lm
include ../../../Common/exercise.mk
