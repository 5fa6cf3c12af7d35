# A project in the manner of a university's lab. It knows nothing of cuemu.
CUDA_HOME ?= /usr/local/cuda
NVCC = $(CUDA_HOME)/bin/nvcc
GENCODE = -gencode arch=compute_80,code=sm_80 --generate-code=arch=compute_90,code=\"sm_90,compute_90\"
NVCCFLAGS = -O3 -m64 -std=c++11 -G -lineinfo --use_fast_math --extended-lambda $(GENCODE) \
  -Xptxas -v --ptxas-options=-O3 -maxrregcount=32 --default-stream per-thread -ccbin gcc-0.1 \
  -Xcompiler "-Wall -Wextra",-Werror --compiler-options '-fno-common' -Werror all-warnings
CPPFLAGS = -I$(CUDA_HOME)/include -DCOUNT=100 -DWIDTH=4
LIBS = -L$(CUDA_HOME)/lib64 -lcudart -lcuda -l cublas -lm

by-nvcc: main.o scale.o shift.o report.o
	$(NVCC) $(GENCODE) -rdc=true -Xlinker -L. $(LIBS) $^ -o $@

by-host: main.o device.o libkernels.a
	g++ main.o device.o -o $@ -L. -lkernels $(LIBS)

device.o: scale.o shift.o
	$(NVCC) $(GENCODE) -dlink $^ -o $@

libkernels.a: scale.o shift.o report.o
	$(NVCC) -lib $^ -o $@

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) $(CPPFLAGS) -MMD -MP -dc $<

main.o: main.cpp
	$(NVCC) $(NVCCFLAGS) $(CPPFLAGS) -c $< -o $@

report.o: report.c
	$(NVCC) $(CPPFLAGS) -Xcompiler -std=c99 -c $<
