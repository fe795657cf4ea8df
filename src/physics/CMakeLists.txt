target_sources(voltgrid PRIVATE assembly.cpp check.cpp device_simulation.cpp experiment.cpp far_field.cpp fields.cpp floating.cpp mesh.cpp
                                model.cpp probes.cpp shapes.cpp share.cpp simulation.cpp space_charge.cpp surfaces.cpp)
