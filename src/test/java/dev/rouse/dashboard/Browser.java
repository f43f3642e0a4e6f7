package dev.rouse.dashboard;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rouse.testing.Api;
import dev.rouse.testing.Eventually;
import dev.rouse.testing.InstalledPrograms;
import dev.rouse.testing.Scratch;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium on one Rouse. With both programs named, Selenium downloads and reports nothing. */
record Browser(ChromeDriver driver, Api rouse) implements AutoCloseable {

    static Browser on(Api rouse) {
        File chromium = InstalledPrograms.require("chromium", "chromium", "chromium-browser", "google-chrome")
                .toFile();
        File chromedriver =
                InstalledPrograms.require("chromium-driver", "chromedriver").toFile();
        var options = new ChromeOptions()
                .setBinary(chromium)
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1280,900",
                        "--user-data-dir=" + Scratch.folder());
        options.setAcceptInsecureCerts(true);
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        var service = new ChromeDriverService.Builder()
                .usingDriverExecutable(chromedriver)
                .build();
        return new Browser(new ChromeDriver(service, options), rouse);
    }

    void open(String path) {
        driver.get(rouse.url() + path);
    }

    /** Logs in anew on the way to a page. */
    void logIn(String path) {
        driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
        open(path);
        type("key", rouse.key() + Keys.ENTER);
        awaitText(".top", "Log out");
    }

    void type(String field, String text) {
        on(By.name(field), input -> input.sendKeys(text));
    }

    /** Clicks the first link or button in the page's main part that says this. */
    void click(String label) {
        on(control(label), control -> {
            assertThat(control.getDomAttribute("aria-disabled")).isNull();
            assertThat(run("return document.body.ariaBusy")).isNull();
            control.click();
        });
    }

    void doubleClick(String label) {
        on(control(label), control -> new Actions(driver).doubleClick(control).perform());
    }

    /** Has the page click on the spot where this element is now, at the moment when something else has taken its place. */
    void clickTooLate(String selector) {
        driver.executeScript("""
            const aim = document.querySelector(arguments[0]);
            const {x, y, width, height} = aim.getBoundingClientRect();
            new MutationObserver((changes, observer) => {
              const hit = document.elementFromPoint(x + width / 2, y + height / 2).closest("button");
              if (!hit || hit === aim) return;
              observer.disconnect();
              hit.click();
              window.clickedTooLate = true;
            }).observe(document.querySelector("main"), {childList: true, subtree: true});
            """, selector);
    }

    void awaitTrue(String expression) {
        Eventually.await()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() ->
                        assertThat(run("return " + expression)).as(expression).isEqualTo(true));
    }

    List<String> texts(String selector) {
        return ((List<?>) requireNonNull(driver.executeScript(
                        "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText.trim())",
                        selector)))
                .stream().map(String::valueOf).toList();
    }

    void awaitTexts(String selector, String... expected) {
        Eventually.await()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> assertThat(texts(selector)).containsExactly(expected));
    }

    void usePhone() {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 375, "height", 740, "deviceScaleFactor", 1, "mobile", false));
    }

    /** Leaves the page, which would otherwise keep refreshing. */
    void rest() {
        driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        driver.get("about:blank");
    }

    private static By control(String label) {
        return By.xpath("//main//*[self::a or self::button][normalize-space()='" + label + "']");
    }

    void awaitText(String selector, String... texts) {
        on(By.cssSelector(selector), element -> assertThat(element.getText()).contains(texts));
    }

    Object run(String script) {
        return driver.executeScript(script);
    }

    /** What the console has said since it was last asked: script errors and breaches of the content policy. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private void on(By element, Consumer<WebElement> step) {
        Eventually.await()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> step.accept(driver.findElement(element)));
    }
}
