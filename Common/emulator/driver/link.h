// Makes a program, a shared library or an archive of objects.
#pragma once

#include "options.h"

void link_objects(const Options *options, const Words *objects, const char *output);
// Completes a host compiler's command for linking, and runs it.
void link_with_runtime(const Options *options, Words *command);
// The object that joins these objects' relocatable device code.
void link_device_code(const Options *options, const Words *objects, const char *output);
void archive_objects(const Options *options, const Words *objects, const char *output);
