# Bakes ../NAME.yaml with ../NAME.timeline.yaml, and again when any file that the bake read has changed.
POSEBAKE ?= posebake
BAKES := baked/locomotion.glb baked/aim.glb

.PHONY: all
all: $(BAKES)

baked/%.glb: ../%.yaml ../%.timeline.yaml
	$(POSEBAKE) bake ../$*.yaml ../$*.timeline.yaml -o $@ --depfile $@.d

-include $(BAKES:=.d)
