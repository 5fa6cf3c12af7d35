# Builds cuemu, the libraries and the drivers. scripts/lab.sh runs it at the root, and passes:
#   VARIANT   cpu, check, count or gpu-<architecture>: the folder of build/ that takes the results
#   FOLDERS   the exercises whose drivers are wanted
#   CC CXX NVCC ARCH_FLAGS EXTRA_FLAGS WERROR

OUT := build/$(VARIANT)
ON_GPU := $(filter gpu%,$(VARIANT))
# The tools link the objects of a plain run, except that the checker has its own of an exercise's kernels.
TOOL := $(filter check count,$(VARIANT))
SHARED := $(if $(TOOL),build/cpu,$(OUT))
KERNELS := $(if $(filter check,$(TOOL)),$(OUT),$(SHARED))
WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)

.PHONY: drivers resources practice
.DELETE_ON_ERROR:
.SECONDARY:
drivers: $(FOLDERS:%=$(OUT)/%/driver)
# All that the learner's file is linked with. On the emulator, also the book's steps to set beside it.
practice: $(FOLDERS:%=$(SHARED)/%/practice.a) $(SHARED)/libharness.a $(if $(ON_GPU),,cuemu drivers)
resources: $(patsubst %,$(OUT)/%.resources,$(wildcard $(FOLDERS:%=%/solution.cu) $(FOLDERS:%=%/tuned.cu)))

include Common/emulator/emulator.mk

ifdef ON_GPU
COMPILER := $(NVCC) $(ARCH_FLAGS)
IDENTITY := $(shell $(NVCC) --version)
# hopper.cu is built for sm_90a whatever the GPU, since the choice is made at run time.
WITH_HOPPER := $(if $(findstring release 11.,$(IDENTITY)),,-DWITH_HOPPER)
CUDA_FLAGS := -std=c++17 -O3 -lineinfo --extended-lambda $(WITH_HOPPER) $(if $(WERROR),-Werror all-warnings)
TOOLS :=
RUNTIME :=
else
COMPILER := build/bin/cuemu
CUDA_FLAGS := --strict $(if $(WERROR),-Werror all-warnings)
TOOLS := $(CUEMU_COMPILER)
RUNTIME := build/lib/libcuemu$(TOOL:%=-%).a
endif

HOST_WARNINGS := $(addprefix -Xcompiler ,$(WARNINGS))
COMPILE_C := $(COMPILER) -Xcompiler -std=c11 -O3 $(HOST_WARNINGS) -ICommon $(EXTRA_FLAGS)
COMPILE_CUDA := $(COMPILER) $(CUDA_FLAGS) $(HOST_WARNINGS) -ICommon $(EXTRA_FLAGS)
SETTINGS := $(COMPILE_C) $(COMPILE_CUDA) $(IDENTITY)
NEEDS := $(TOOLS) $(call record,$(SHARED)/settings,SETTINGS) \
  $(wildcard Common/*.h Common/*.cuh Common/harness/*.h Common/harness/*.cuh Common/formats/*.h \
    Common/harness/explain/*.h) $(EMULATOR)/include/cuemu_counts.h

$(SHARED)/%.c.o: %.c $(NEEDS)
	@mkdir -p $(@D)
	$(COMPILE_C) $(FILE_FLAGS) $(OPTIONAL_FLAGS) -c $< -o $@

$(SHARED)/%.mine.o: %.c $(NEEDS)
	@mkdir -p $(@D)
	$(COMPILE_C) $(OPTIONAL_FLAGS) -DPMPP_MINE -c $< -o $@

$(SHARED)/%.cu.o: %.cu $(NEEDS)
	@mkdir -p $(@D)
	$(COMPILE_CUDA) $(DEVICE_FLAGS) $(OPTIONAL_FLAGS) -c $< -o $@

build/check/%.cu.o: %.cu $(NEEDS)
	@mkdir -p $(@D)
	$(COMPILE_CUDA) --check $(DEVICE_FLAGS) $(OPTIONAL_FLAGS) -c $< -o $@

$(OUT)/%/hopper.cu.o: %/hopper.cu $(NEEDS)
	@mkdir -p $(@D)
	$(NVCC) -gencode=arch=compute_90a,code=sm_90a $(CUDA_FLAGS) $(HOST_WARNINGS) -ICommon $(EXTRA_FLAGS) -c $< -o $@

# What nvcc says of each kernel's registers and shared memory.
$(OUT)/%.resources: % $(NEEDS)
	@mkdir -p $(@D)
	$(COMPILE_CUDA) $(DEVICE_FLAGS) $(OPTIONAL_FLAGS) -cubin -Xptxas -v $< -o $@.cubin 2>$@

%/driver:
	@mkdir -p $(@D)
	$(COMPILER) $(TOOL:%=--%) $(filter %.o,$^) $(filter $(SHARED)/%.a,$^) $(LINK_FLAGS) -lm $(EXTRA_FLAGS) -o $@

objects_of = $(patsubst %,$(SHARED)/%.o,$(wildcard $1/*.c $1/*.cu))
$(SHARED)/libharness.a: $(call objects_of,Common/harness) $(call objects_of,Common/harness/explain)
$(SHARED)/libformats.a: $(call objects_of,Common/formats)

$(SHARED)/Common/formats/codec.c.o: build/deps/stb.state
$(SHARED)/Common/formats/codec.c.o: FILE_FLAGS := -isystem build/deps
build/deps/stb.state: FORCE
	@sh scripts/find-stb.sh $(call quote,$(CC)) $(if $(WANTS_IMAGE_FILES),retry)

# $(call find_library,prefix,NAME), while an exercise is being read.
define find_library
$1.compile: QUESTION := $(foreach part,HEADER FUNCTION FLAGS LINK,$$(call quote,$$($2_$(part))))
$1.compile: FORCE $(TOOLS) $(if $(ON_GPU),,$(CUEMU_LIBRARY))
	@sh scripts/find-library.sh $1 $2 $$(QUESTION) $$(COMPILER) $$(EXTRA_FLAGS)
$1.link: $1.compile FORCE ;
endef

# Each exercise's Makefile includes Common/exercise.mk, which adds that exercise's rules.
define read_exercise
override FOLDER := $1
LIBRARIES :=
RELOCATABLE :=
OPTIONAL :=
GPU_OPTIONAL :=
include $1/Makefile
endef
$(foreach folder,$(FOLDERS),$(eval $(call read_exercise,$(folder))))
