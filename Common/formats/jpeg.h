// stb does not notice when a JPEG's data ends early or stray bytes come between its parts: it gives
// a partial picture, or stops with an error, by its version.
#pragma once

#include "base/bytes.h"

// Takes the stray bytes out of a file whose header stb has accepted. Returns null if the picture
// is whole, and else why it is not.
const char *jpeg_clean(Bytes *file);
