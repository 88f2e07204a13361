sametick_test(room
  SOURCES lag_test.cpp admission_test.cpp client_library_page_test.cpp random_session.cpp secret_session_test.cpp
    tick_pacer_test.cpp
    whole_system_test.cpp
  LINKS sametick_rig fmt::fmt)
