package dev.rouse;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class Rouse {

    public static void main(String[] args) {
        SpringApplication.run(Rouse.class, args);
    }
}
