package dev.rouse;

import dev.rouse.commandline.RouseCommand;
import dev.rouse.commandline.terminal.Terminal;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class Rouse {

    public static void main(String[] args) {
        if (RouseCommand.isMeant(args)) {
            System.exit(RouseCommand.execute(Terminal.ofProcess(), args));
        }
        SpringApplication.run(Rouse.class, args);
    }
}
