// A picture of a quadtree.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Writes as SVG every cut that leads to one of the leaves, and the first points.
void draw_tree(const char *path, const uint32_t *points, const uint32_t *leaves, size_t count);
