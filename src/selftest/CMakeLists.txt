target_sources(voltgrid PRIVATE device_checks.cpp selftest.cpp)
