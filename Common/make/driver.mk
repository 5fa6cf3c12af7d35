# The rules of the exercise in $(FOLDER), for build.mk.

c_objects := $(C_FILES:%=$(SHARED)/%.o)
kernel_objects := $(KERNEL_FILES:%=$(KERNELS)/%.o)
practice := $(C_FILES:%.c=$(SHARED)/%.mine.o)
# The readers take long to compile, and may fetch stb, so the compiler is asked who needs them.
formats := $(if $(filter Common/formats/% Common/problems/picture.h,$(shell $(CC) -MM -MG -ICommon $(C_FILES))),$(FORMATS))
# Each optional library's flags are in two files, which are read as a command runs.
optional := $(addprefix $(SHARED)/$(FOLDER)/optional/,$(OPTIONAL_LIBRARIES))
$(foreach prefix,$(optional),$(eval $(call find_library,$(prefix),$(notdir $(prefix)))))

compiled := $(c_objects) $(kernel_objects) $(practice) $(SHARED)/$(FOLDER)/mine.compile
$(compiled): $(wildcard $(FOLDER)/*.h $(FOLDER)/*.cuh) $(FOLDER)/Makefile $(optional:=.compile)
$(compiled): OWN_FLAGS := -DPMPP_TOPIC=$(TOPIC) $(KERNEL_FLAGS) $(if $(optional),$$(cat $(optional:=.compile)))

linked := $(OUT)/$(FOLDER)/driver $(SHARED)/$(FOLDER)/mine.link
$(linked): $(FOLDER)/Makefile $(optional:=.link)
$(linked): LIBRARY_FLAGS := $(NEEDED_LIBRARIES)
$(linked): LINK_FLAGS := $(if $(RELOCATABLE),-lcudadevrt) $(if $(optional),$$(cat $(optional:=.link)))

$(OUT)/$(FOLDER)/driver: $(kernel_objects) $(c_objects) $(if $(formats),$(SHARED)/libformats.a) $(SHARED)/libharness.a $(RUNTIME)
$(SHARED)/$(FOLDER)/practice.a: $(practice) $(formats)
$(SHARED)/$(FOLDER)/facts.json: $(c_objects)
