# Builds the harness, the readers and their tests for Windows, and compiles every driver.
# Usage, at the root, after `make cuemu`: make -f Common/tests/harness/windows/build.mk OUT=FOLDER

CC := x86_64-w64-mingw32-gcc
# As like MSVC as it can be: its C library and names, and neither the C nor the headers that it lacks.
FLAGS := -std=c11 -O0 -D_UCRT -D_USE_MATH_DEFINES -U__STRICT_ANSI__ -I$(OUT)/absent -ICommon -ICommon/emulator/include \
  -isystem build/include/toolkit -isystem build/deps -include stddef.h \
  -Werror -Wall -Wextra -Wpedantic -Wvla
ABSENT := $(patsubst %,$(OUT)/absent/%.h,unistd strings dirent pthread stdatomic sys/time)
TESTS := base/units harness/units harness/faulty $(addprefix formats/,images graphs matrices molecules)

objects_of = $(patsubst %.c,$(OUT)/%.o,$(wildcard $1))

.PHONY: all
.SECONDARY:
all: $(TESTS:%=$(OUT)/%.exe) $(call objects_of,Exercises/*/*/*.c Common/make/*.c)

$(ABSENT):
	@mkdir -p $(@D)
	echo '#error MSVC does not have this header' >$@

$(OUT)/%.o: %.c | $(ABSENT)
	@mkdir -p $(@D)
	$(CC) $(FLAGS) -c $< -o $@

$(OUT)/%/stand_in.o: FLAGS += -Wno-unused-parameter

$(OUT)/lab.a: $(filter-out %/process.o,$(call objects_of,$(addprefix Common/,$(addsuffix /*.c,. base harness/* problems formats tests/harness/windows))))
	$(CC)-ar rcs $@ $^

$(OUT)/ucrt.specs:
	$(CC) -dumpspecs | sed 's/-lmsvcrt/-lucrt/' >$@

$(OUT)/%.exe: $(OUT)/Common/tests/%/test.o $(OUT)/lab.a $(OUT)/ucrt.specs
	@mkdir -p $(@D)
	$(CC) -specs=$(OUT)/ucrt.specs $< $(OUT)/lab.a -Wl,--stack,8388608 -o $@
