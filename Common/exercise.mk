# Every rule of an exercise. Its Makefile includes this file, after setting if it needs to:
#   LIBRARIES   what library.cu links with, such as -lcublas
#   RELOCATABLE = yes   where kernels launch kernels
#   OPTIONAL, GPU_OPTIONAL   libraries that may be absent: see Blogs/manual/adding-an-exercise.md

ifneq ($(origin FOLDER),override)

# make was typed in the exercise's folder.
ROOT := ../../..
include $(ROOT)/Common/make/commands.mk

else

# Common/make/build.mk is reading the exercise in $(FOLDER), from the root.
units := *.c solution.cu tuned.cu $(if $(ON_GPU),library.cu) $(if $(WITH_HOPPER),hopper.cu)
sources := $(wildcard $(addprefix $(FOLDER)/,$(units)))
kernels := $(filter %.cu,$(sources))
objects := $(kernels:%=$(KERNELS)/%.o) $(patsubst %,$(SHARED)/%.o,$(filter %.c,$(sources)))
formats := $(if $(shell grep -l '"formats/' $(FOLDER)/*.c),$(SHARED)/libformats.a)

practice := $(patsubst %.c.o,%.mine.o,$(filter %.c.o,$(objects)))

$(SHARED)/$(FOLDER)/practice.a: $(practice) | $(formats)
$(objects) $(practice) $(objects:.o=.resources): $(wildcard $(FOLDER)/*.h $(FOLDER)/*.cuh)
$(OUT)/$(FOLDER)/driver: $(objects) $(formats) $(SHARED)/libharness.a $(FOLDER)/Makefile $(RUNTIME)
$(OUT)/$(FOLDER)/driver: LINK_FLAGS := $(if $(ON_GPU),$(LIBRARIES))

ifneq ($(RELOCATABLE),)
$(filter %.cu.o,$(objects)) $(objects:.o=.resources): DEVICE_FLAGS := -rdc=true
$(filter %.cu.o,$(objects)) $(objects:.o=.resources): $(FOLDER)/Makefile
$(OUT)/$(FOLDER)/driver: LINK_FLAGS += -lcudadevrt
endif

# Each optional library's flags are in two files, which are read as a command runs.
optional := $(addprefix $(SHARED)/$(FOLDER)/optional/,$(OPTIONAL) $(if $(ON_GPU),$(GPU_OPTIONAL)))
ifneq ($(optional),)
$(foreach prefix,$(optional),$(eval $(call find_library,$(prefix),$(notdir $(prefix)))))
$(objects) $(practice) $(objects:.o=.resources): $(optional:=.compile)
$(objects) $(practice) $(objects:.o=.resources): OPTIONAL_FLAGS := $$(cat $(optional:=.compile))
$(OUT)/$(FOLDER)/driver: $(optional:=.link)
$(OUT)/$(FOLDER)/driver: LINK_FLAGS += $$(cat $(optional:=.link))
endif

endif
