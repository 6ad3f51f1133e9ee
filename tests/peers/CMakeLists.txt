function(peer_test name method)
  set(script peers_test.py $<TARGET_FILE:posebake>)
  posebake_python_test("${name}, on the mannequin" LABELS slow ${ARGN} COMMAND ${script} Mannequin.${method})
  posebake_python_test("${name}, on real characters" LABELS slow shared ${ARGN}
                       COMMAND ${script} RealCharacters.${method})
endfunction()

peer_test("the glTF validator" test_the_validator_finds_no_error npm)
peer_test(three.js test_three_js_gives_our_positions npm)
peer_test(Blender test_blender_gives_our_positions blender)

function(takes_test name method)
  posebake_python_test(${name} LABELS slow npm ${ARGN} COMMAND takes_test.py $<TARGET_FILE:posebake> ${method})
endfunction()

takes_test("three.js, on an FBX of many takes" ManyTakeFbx.test_three_js_reads_an_fbx_of_many_takes shared)
takes_test("Blender, on an FBX of many takes" ManyTakeFbx.test_blender_reads_an_fbx_of_many_takes shared blender)
takes_test("Autodesk's SDK, on an FBX of many takes" ManyTakeFbx.test_autodesks_sdk_reads_an_fbx_of_many_takes shared)
takes_test("Autodesk's SDK, on curves and events" ManyTakeFbx.test_autodesks_sdk_reads_curves_and_events)
takes_test("crowd textures, on the mannequin" CrowdTextures.test_crowd_textures_give_three_js_skinning)
takes_test("crowd textures, on real characters"
           CrowdTextures.test_crowd_textures_of_real_characters_give_three_js_skinning shared)
