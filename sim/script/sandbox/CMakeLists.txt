# What keeps scripts deterministic and bounded: their limits, modules, globals and standard library.
sametick_library(sandbox
  SOURCES base_library.cpp call_stack.cpp copied_value.cpp globals.cpp iteration.cpp key_order.cpp
    list_handle.cpp math_library.cpp modules.cpp pattern.cpp sandbox.cpp sandbox_limits.cpp
    stack.cpp stock_library.cpp string_library.cpp table_library.cpp work_samples.cpp
  PUBLIC sametick_content sametick_interpreter sametick_sim)
