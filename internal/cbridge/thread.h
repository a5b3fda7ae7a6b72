void* uvgo_thread_token(void);
