include: Assets/hero.controller
skeleton: Assets/rig.prefab
