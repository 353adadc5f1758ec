dio_add_cmocka_tests(LIBRARIES diorama::diorama)
