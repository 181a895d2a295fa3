#include "app/window/widgets/chart_export.h"

#include "app/export/figure.h"
#include "app/export/qt_text.h"
#include "app/window/widgets/chart_drawing.h"
#include "sim/base/files.h"

#include <QBuffer>
#include <QImage>
#include <QLocale>
#include <QPageSize>
#include <QPaintDevice>
#include <QPdfWriter>
#include <QSvgGenerator>
#include <qcustomplot.h>

#include <algorithm>
#include <string>
#include <vector>

namespace nanscope {

namespace {

void add_legend(QCPAxisRect& area, const Chart& chart) {
    auto* legend = new QCPLegend;
    area.insetLayout()->addElement(legend, Qt::AlignTop | (chart.is_over_the_run() ? Qt::AlignLeft : Qt::AlignRight));
    legend->setLayer("legend");
    legend->setFont(area.axis(QCPAxis::atLeft)->labelFont());
    legend->setBorderPen(Qt::NoPen);
    legend->setBrush(QColor(255, 255, 255, 200));
    for (QCPGraph* graph : area.graphs().first(std::ssize(chart.series)))
        graph->addToLegend(legend);
}

void lay_out(QCustomPlot& plot, const std::vector<Chart>& charts) {
    const ChartStyle style{.on_light = true, .text_pixels = 14, .line_width = 1.6};
    plot.setLocale(QLocale(QLocale::English));
    plot.setAutoAddPlottableToLegend(false);
    plot.plotLayout()->clear();
    auto* margins = new QCPMarginGroup(&plot);
    for (int row = 0; const Chart& chart : charts) {
        auto* area = new QCPAxisRect(&plot);
        plot.plotLayout()->addElement(row++, 0, area);
        area->setMarginGroup(QCP::msLeft | QCP::msRight, margins);
        for (QCPAxis* axis : area->axes()) {
            axis->setLayer("axes");
            axis->grid()->setLayer("grid");
        }

        style_axes(*area, style);
        draw_chart(*area, chart, chart.span, style, plot.height() / static_cast<int>(charts.size()));
        if (chart.series.size() > 1)
            add_legend(*area, chart);
    }
}

} // namespace

void check_chart_path(const std::string& path) {
    if (const Texts known{".svg", ".pdf", ".png", ".csv"}; std::ranges::count(known, extension_of(path)) == 0)
        throw InputError("the name of a plot must end in .svg, .pdf, .png or .csv", {path});
}

void export_charts(const std::string& path, const std::vector<Chart>& charts, QSize size) {
    check_chart_path(path);
    const std::string extension = extension_of(path);
    if (extension == ".csv")
        return write_file(path, charts_csv(charts));

    // It is laid out at one width and then scaled, so that text keeps its share of the picture.
    const QSize page(800,
                     size.isValid() ? 800 * size.height() / size.width() : 240 + 200 * static_cast<int>(charts.size()));
    QCustomPlot plot;
    plot.resize(page);
    lay_out(plot, charts);
    const auto paint = [&](QPaintDevice& device, double scale) {
        QCPPainter painter;
        painter.begin(&device);
        painter.setMode(QCPPainter::pmVectorized);
        painter.setMode(QCPPainter::pmNonCosmetic);
        painter.scale(scale, scale);
        plot.toPainter(&painter, page.width(), page.height());
    };
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (extension == ".png") {
        QImage image(size.isValid() ? size : 2 * page, QImage::Format_RGB32);
        image.fill(Qt::white);
        paint(image, static_cast<double>(image.width()) / page.width());
        buffer.write(png_bytes(image));
    } else if (extension == ".svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setSize(size.isValid() ? size : page);
        svg.setViewBox(QRect({}, page));
        svg.setTitle(qt(charts.at(0).title));
        svg.setDescription("Plotted by Nanscope");
        paint(svg, 1);
    } else {
        QPdfWriter pdf(&buffer);
        pdf.setResolution(72);
        pdf.setPageSize(QPageSize(page, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        paint(pdf, 1);
    }
    write_file(path, buffer.data().toStdString());
}

} // namespace nanscope
