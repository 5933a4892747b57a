PROVIDE(GPIO = DefaultHandler);
PROVIDE(UART = DefaultHandler);
PROVIDE(SPI = DefaultHandler);
PROVIDE(ADC = DefaultHandler);
PROVIDE(TIMER = DefaultHandler);
PROVIDE(WATCHDOG = DefaultHandler);
PROVIDE(RADIO = DefaultHandler);
