include ../../../exercise.mk
