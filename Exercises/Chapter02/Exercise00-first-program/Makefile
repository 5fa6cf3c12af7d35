include ../../../Common/exercise.mk
